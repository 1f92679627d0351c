#!/bin/sh
# Draws the README's pictures beside this file. In a built checkout: sh docs/images/showcase.sh
set -eu
cd "$(dirname "$0")"

node ../../bin/gridcast.cjs render ../../scenes/courtyard.yaml --shot sunset --size 960x540 --samples 3 -o courtyard.png

# Time runs on and then back, so the door opens and shuts. A camera that stands still keeps a GIF small.
poses=$(mktemp)
trap 'rm "$poses"' EXIT
{
  echo x,y,angle,time
  for time in $(seq 0 0.1 2) $(seq 1.9 -0.1 0.1); do echo "5.2,10.6,58,$time"; done
} >"$poses"
node ../../bin/gridcast.cjs animate ../../scenes/crypt.yaml --poses "$poses" --size 480x270 --samples 2 --fps 10 -o crypt.gif
