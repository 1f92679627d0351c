map: { maze: { width: 11, height: 11, rooms: 2, roomSize: 3, door: D, open: [".", u] } }
tiles:
  D: { panel: { texture: door } }
  u: { sprite: { oneOf: [urn, barrel] } }
camera: { width: 6, height: 4 }
