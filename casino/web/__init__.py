"""The two web servers of `up`. The front takes every request, answers terminals, and passes the rest to the office."""
