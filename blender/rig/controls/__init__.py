"""Control rigs, whose skin follows controls through constraints: finds the body on the skin, and what moves it."""
