#!/bin/sh
# Runs the README's two commands as an ordinary user, in a minimal Debian root that has no Mesa,
# OpenCL or X libraries. Needs root, debootstrap and micromamba.
#
#   tools/bare_machine.sh FOLDER [PYTEST ARGS]
#
# DEBIAN_MIRROR chooses the mirror. The committed state of this checkout is what is tested.
set -eu
root=$1
shift
checkout=$(cd "$(dirname "$0")/.." && pwd)

[ -d "$root/home/learner" ] || {
    debootstrap --variant=minbase --include=ca-certificates,curl bookworm "$root" ${DEBIAN_MIRROR:-}
    chroot "$root" useradd --create-home learner
}
if chroot "$root" ldconfig -p | grep -E 'lib(GL|EGL|OpenCL|X11)'; then
    echo "$root is not bare" >&2
    exit 1
fi
cp "$(command -v micromamba)" "$root/usr/local/bin/"
for file in /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; do
    cp "$file" "$root$file"
done
mkdir -p "$root/home/learner/course"
git -C "$checkout" archive HEAD | tar -x -C "$root/home/learner/course"
chroot "$root" chown -R learner: /home/learner/course

cat >"$root/steps" <<'STEPS'
set -eu
cd ~/course
./course doctor
JUPYTER_TOKEN=bare ./course start --no-browser --ip=127.0.0.1 --port=8899 2>~/start.log &
server=$!
curl --silent --fail --retry 60 --retry-connrefused --retry-delay 1 --output /dev/null \
    'http://127.0.0.1:8899/api/contents/notebooks/00_start_here.ipynb?token=bare' && opened=yes
kill $server
echo "JupyterLab serves lesson 00: ${opened:?no, see start.log}"
./course test "$@"
STEPS
# The mounts belong to a private namespace, and go when it ends.
unshare --mount sh -eu -c '
    root=$1; shift
    for folder in proc sys dev; do mount --rbind "/$folder" "$root/$folder"; done
    exec chroot --userspec=learner:learner "$root" env -i HOME=/home/learner LANG=C.UTF-8 \
        PATH=/usr/local/bin:/usr/bin:/bin SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
        PIP_CERT=/etc/ssl/certs/ca-certificates.crt sh /steps "$@"
' sh "$root" "$@"
