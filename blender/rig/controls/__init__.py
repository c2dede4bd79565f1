"""Control rigs, whose skin follows controls through constraints: finds by trial what moves each joint."""
