"""Makes the hash of a password, and has hashcat find it by a mask."""

import base64
import crypt
import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

SALT = "0123456789abcdefghijk."
ITERATIONS = 32


def md5(password: str) -> str:
    return hashlib.md5(password.encode()).hexdigest()


def pbkdf2(password: str) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), SALT.encode(), ITERATIONS)
    return f"sha256:{ITERATIONS}:{base64.b64encode(SALT.encode()).decode()}:{base64.b64encode(digest).decode()}"


def bcrypt(password: str) -> str:
    return crypt.crypt(password, f"$2b$04${SALT}")


class Attack(NamedTuple):
    hash: Callable[[str], str]
    mask: str
    password: str
    options: str  # They fix the size of a launch, which hashcat would otherwise choose by timing.


# Each mask fits into one batch of candidates.
ATTACKS = {
    "md5": Attack(md5, "?1?hss?h?h?h?1", "a0ss123b", "-m 0 -O -n 6 -T 64 -u 32"),
    "pbkdf2": Attack(pbkdf2, "pass?h?h?h", "pass7c1", "-m 10900 -n 3 -T 64 -u 8"),
    "bcrypt": Attack(bcrypt, "pass?d?1?1", "pass7ab", "-m 3200 -n 1 -u 1"),
}


def main(case: str) -> None:
    attack = ATTACKS[case]
    command = ["hashcat", "--force", "--potfile-disable", "--restore-disable", "--logfile-disable", "--hwmon-disable"]
    command += ["--self-test-disable", "--outfile=results/password.u1", "--outfile-format=2"]
    command += ["--backend-vector-width=1"]  # With its own choice of 4, Intel's driver misses passwords.
    command += [*attack.options.split(), "-a", "3", "-1", "ab", attack.hash(attack.password), attack.mask]
    os.environ["XDG_DATA_HOME"] = os.getcwd()
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True)  # It fails if it finds nothing.


main(sys.argv[1])
