map: { maze: { width: 7, height: 7 } }
tiles:
  '#': { wall: { oneOf: [bricks, stone] } }
camera: { width: 6, height: 4 }
