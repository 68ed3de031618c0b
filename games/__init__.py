"""What the rules are: cards, engines, exact odds and paytables."""
