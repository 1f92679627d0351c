map: ['#######', '#..D..#', '#.u#..#', '#######']
tiles:
  '#': { wall: bricks }
  D: { panel: { texture: door } }
  u: { sprite: urn }
floor: stone
player: { x: 1.5, y: 1.5, angle: -20 }
camera: { width: 12, height: 8 }
