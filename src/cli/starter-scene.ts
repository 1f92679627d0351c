export const SCHEMA_NAME = 'scene.schema.json';

/** docs/guide.md builds its level from this one. */
export const STARTER_SCENE = `# yaml-language-server: $schema=${SCHEMA_NAME}
#
#   gridcast render scene.yaml                 writes scene.png
#   gridcast view scene.yaml                   lets you walk through it in a browser while you edit
#   gridcast turntable scene.yaml -o turn.gif  writes an animation of one full turn

# The level from above, with north at the top. Each symbol is one cell.
map: |
  #####B#####
  #oo..-..oo#
  #..I.-.I..#
  #....-....#
  #....-....#
  #....-....#
  ###########

# What each symbol means. "." is an empty cell. Quote symbols and colours, because # starts a comment in YAML.
# A texture is a built-in pattern, a colour, or an image file such as art/wall.png.
tiles:
  "#": { wall: stone }
  "B": { wall: banner }
  "-": { floor: { pattern: marble, colors: ["#b8b0a0", "#6a2c30"] } }
  "I": { sprite: { texture: column, height: 2 } }
  "o": { sprite: { texture: barrel, height: 0.6 } }

# These apply to every tile that does not set its own.
floor: flagstones
ceiling: { pattern: planks, colors: ["#5c4636"] }
wallHeight: 2

# Ambient light reaches every surface, and each of the lights adds to it.
ambient: "#484860"
lights:
  - { x: 5.5, y: 2.5, z: 1.2, color: "#ffc488", intensity: 1.2, radius: 5 }

# Occlusion darkens corners and the ground under sprites, from 0 to 1.
occlusion: 0.7

# x counts cells from the left and y from the top, so 5.5, 5.5 is the middle of the sixth cell in the sixth row.
# z is the eye height. The angle is in degrees: 0 looks east and 90 north.
player: { x: 5.5, y: 5.5, z: 0.8, angle: 90 }

# The smooth filter keeps distant textures from shimmering. Use nearest for the classic look.
camera: { width: 960, height: 540, fov: 90, filter: smooth }
`;
