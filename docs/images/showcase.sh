#!/bin/sh
# Draws the README's pictures beside this file. In a built checkout: sh docs/images/showcase.sh
set -eu
cd "$(dirname "$0")"

draw() {
  output=$1 scene=$2
  shift 2
  node ../../bin/gridcast.cjs render "../../scenes/$scene.yaml" --samples 3 --filter smooth -o "$output.png" "$@"
}

draw crypt crypt --shot aisle --size 960x540
draw courtyard courtyard --shot sunset --size 960x540
draw courtyard-above courtyard --shot above --size 640x360
draw maze maze --shot above --size 640x360
node ../../bin/gridcast.cjs render ../../scenes/dungeon.yaml --scale 2
