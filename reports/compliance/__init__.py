"""The compliance officer's cases. Nothing here writes to the trail, a flag, a mail or a kept export."""
