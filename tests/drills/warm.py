"""Fill empty caches on every core. The tests would compile one loop at a time, and time out.

python -m tests.drills.warm
"""

from hmmweb.server.rehearsal import Rehearsal, unless_rehearsed

if __name__ == "__main__":
    unless_rehearsed(Rehearsal().finish)
