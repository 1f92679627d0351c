export const SCHEMA_NAME = 'scene.schema.json';

export const STARTER_SCENE = `# yaml-language-server: $schema=${SCHEMA_NAME}
#
#   gridcast view scene.yaml                  walks through it in a browser, and follows every save
#   gridcast render scene.yaml --watch        writes scene.png, and again on every save
#   gridcast turntable scene.yaml -o frames   writes one full turn

# One symbol is one tile. x runs east along a row and y south down the rows, both from 0.
map: |
  ####MM####
  #........#
  #.....S..#
  #........#
  #,,,,,,,,D
  #........#
  #.....S..#
  ##########

# What each symbol is. Quote symbols and colours: in YAML a bare # starts a comment.
tiles:
  "#": { wall: red-brick }
  "S": { wall: stone }
  "M": { wall: metal }
  "D": { wall: door }
  ".": {}
  ",": { floor: planks }

# A texture is a built-in pattern, a colour, or a PNG or JPEG such as textures/wall.png.
# Give one a name here, or write it where it is used.
textures:
  red-brick: { pattern: bricks, seed: 7 }

# For every tile that names none of its own.
floor: flagstones
ceiling: "#2b2730"

# In tiles: 3.5, 4.5 is the middle of the fourth cell in the fifth row.
# The angle is in degrees: 0 looks east, 90 north.
player: { x: 3.5, y: 4.5, angle: 12 }

# The smooth filter keeps distant textures from shimmering. nearest is the classic look.
camera: { width: 960, height: 540, fov: 75, filter: smooth }

# Things fade into this colour between these distances.
fog: { color: "#0c0a10", start: 2, end: 16 }
`;
