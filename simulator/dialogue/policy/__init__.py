"""The policy: from what the tracker recorded, and the customer's requests, to the agent's acts."""

from simulator.dialogue.policy.turn import ask_again, go_on, respond

__all__ = ["ask_again", "go_on", "respond"]
