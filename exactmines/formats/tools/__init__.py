"""Readers for the formats of particular programs and sites, one module each. `fields` has what they share.

These formats say what each symbol means, so unlike a plain grid they leave nothing to be worked out.
"""
