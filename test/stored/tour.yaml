map: ['#########', '#...D...#', '#########']
tiles:
  D: { panel: { texture: gate } }
player: { x: 1.5, y: 1.5 }
camera: { width: 12, height: 8 }
path: { keys: [{ time: 0 }, { time: 1, x: 3.5 }, { time: 2, x: 7.5 }] }
