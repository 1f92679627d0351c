# The classic wall caster: textured walls in a black void.
# 60° over 320 columns is 0.1875° a column, and puts the projection plane 277 pixels away.
map: |
  1111222222
  1...1....2
  1........2
  1...1..3.2
  1...1....2
  1111222222
player: { x: 1.3, y: 2.6, angle: 0 }
camera: { width: 320, height: 200, fov: 60, lens: angular }
