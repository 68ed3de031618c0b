# Sourced by the scripts beside it, which set $root. Leaves $python naming an up-to-date environment.

venv=$root/.venv
if [ ! -w "$root" ]; then
    venv=${XDG_CACHE_HOME:-$HOME/.cache}/pitbook/venv-$(printf %s "$root" | cksum | cut -d ' ' -f 1)
fi
python=$venv/bin/python

if [ ! -x "$python" ] || ! cmp -s "$root/requirements.txt" "$venv/requirements.txt"; then
    for candidate in ${PYTHON:-python3 python3.11 python3.12 python3.13 python3.14 python} ""; do
        "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    if [ -z "$candidate" ]; then
        found=$("${PYTHON:-python3}" --version 2>/dev/null) || found="no Python"
        echo "Pitbook needs Python 3.11 or later, and found $found. Install it, or name it in PYTHON." >&2
        exit 2
    fi
    "$candidate" "$root/bin/make_environment.py" "$venv" "$root/requirements.txt" || exit 2
fi
