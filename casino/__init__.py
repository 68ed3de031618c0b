"""Where, who and when: the project, its launcher, money, staff and gaming days."""

__version__ = "1.1.0"
