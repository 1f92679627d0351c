# The classic floor caster, with a floor and a ceiling of its own for each kind of tile.
map: |
  1111111111
  1,,,,,,,,1
  1,,2,,2,,1
  1....mmmm1
  1....mmmm1
  1--2--2--1
  1--------1
  1111111111
tiles:
  ".": { floor: cobbles, ceiling: planks }
  ",": { floor: grass, ceiling: rubble }
  "-": { floor: dirt, ceiling: stone }
  "m": { floor: marble, ceiling: metal }
player: { x: 1.3, y: 4.3, angle: 12 }
# At 90°, in a frame twice as wide as it is high, a wall one tile away exactly fills the height.
camera: { width: 480, height: 240, fov: 90 }
