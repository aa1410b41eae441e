"""A program at a pseudo-terminal, as a person would run it."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time


class Terminal:
    """Starts `argv` with the terminal as its controlling one. Use it in a `with` statement."""

    def __init__(self, argv, columns=80, **options):
        self.side, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        self.process = subprocess.Popen(
            argv, stdin=child, stdout=child, stderr=child, start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0), **options)
        os.close(child)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.side)

    def type(self, text):
        os.write(self.side, text.encode())

    def is_editing(self):
        """Whether a line editor has the terminal, and so gets Ctrl-C and Ctrl-D as keys."""
        return not termios.tcgetattr(self.side)[3] & termios.ICANON

    def _read_more(self, deadline):
        if not select.select([self.side], [], [], max(0, deadline - time.monotonic()))[0]:
            raise AssertionError(f"the terminal went silent after {self.unread!r}")
        try:
            more = os.read(self.side, 65536)
        except OSError:  # the program has ended
            return False
        self.unread += more
        return bool(more)

    def until(self, text):
        """Return what is printed up to and with `text`."""
        deadline = time.monotonic() + 60
        while text.encode() not in self.unread:
            if not self._read_more(deadline):
                raise AssertionError(f"{text!r} never came; the end was {self.unread!r}")
        before, found, self.unread = self.unread.partition(text.encode())
        return (before + found).decode()

    def rest(self):
        """Return all that is printed until the program ends."""
        deadline = time.monotonic() + 60
        while self._read_more(deadline):
            pass
        self.process.wait(60)
        return self.unread.decode().replace("\r\n", "\n")
