from tests.games.playing import clock

__all__ = ["clock"]
