"""What a seat can work out about the cards that it cannot see, and deals that agree with it."""
