# The view of classic-walls.yaml without the cosine correction.
# Each column is scaled by its ray's true length, so straight walls bulge.
map: |
  1111222222
  1...1....2
  1........2
  1...1..3.2
  1...1....2
  1111222222
player: { x: 1.3, y: 2.6, angle: 0 }
camera: { width: 320, height: 200, fov: 60, lens: panorama }
