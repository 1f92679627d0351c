# The classic floor caster: a checkerboard floor, and the opposite one overhead.
map: |
  1111111111
  1........1
  1..2..2..1
  1........1
  1........1
  1..2..2..1
  1........1
  1111111111
floor: { pattern: checker, colors: ["#d8d0bc", "#334"] }
ceiling: { pattern: checker, colors: ["#334", "#d8d0bc"] }
player: { x: 1.3, y: 4.3, angle: 12 }
# At 90°, in a frame twice as wide as it is high, a wall one tile away exactly fills the height.
camera: { width: 480, height: 240, fov: 90 }
