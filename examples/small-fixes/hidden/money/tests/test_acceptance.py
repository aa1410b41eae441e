import unittest

from shop.money import format_cents


class Acceptance(unittest.TestCase):
    def test_small_refund(self):
        self.assertEqual(format_cents(-5), "-0.05")
