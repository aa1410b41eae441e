"""The folders use each other as docs/architecture.md says."""

import re
import unittest

from support import ROOT


class Layers(unittest.TestCase):
    def test_no_folder_includes_one_that_it_may_not_use(self):
        table = re.findall(
            r"(?m)^\| `(\w+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text()
        )
        self.assertEqual(len(table), 10)
        wrong = []
        for folder, uses in table:
            for source in (ROOT / folder).rglob("*.[ch]"):
                text = source.read_text()
                used = set(re.findall(r'#include "(\w+)/', text)) - {
                    folder,
                    *re.findall(r"\w+", uses),
                }
                if (used and uses.strip() != "all") or (
                    "<sqlite3.h>" in text and folder != "store"
                ):
                    wrong.append((str(source.relative_to(ROOT)), used))
        self.assertEqual(wrong, [])
