"""The people of the casino, what each may do, and the trail of what they did."""
