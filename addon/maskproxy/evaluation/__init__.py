"""Agents' tasks on the sample sites, with the defence off and on."""

from maskproxy.samples import make_importable

make_importable()
