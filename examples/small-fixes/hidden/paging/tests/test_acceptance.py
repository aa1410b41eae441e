import unittest

from shop.paging import page_count


class Acceptance(unittest.TestCase):
    def test_no_items(self):
        self.assertEqual(page_count(0, 5), 0)
