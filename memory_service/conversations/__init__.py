"""Live conversations: pruning, hand-overs, replies with memory, and what they saved."""
