"""Following reality.eth's questions, and bonding on our answers to them."""
