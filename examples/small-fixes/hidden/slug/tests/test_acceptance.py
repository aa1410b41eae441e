import unittest

from shop.slug import slug


class Acceptance(unittest.TestCase):
    def test_tabs(self):
        self.assertEqual(slug("a\tb"), "a-b")
