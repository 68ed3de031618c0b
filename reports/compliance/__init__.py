"""The compliance officer's work. No case reaches the trail, a flag, a mail or a kept export."""
