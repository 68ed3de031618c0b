"""What players are worth: their visits, and the comps that follow from those."""
