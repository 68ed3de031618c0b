"""A table's chips: opener, slips, closer and count."""
