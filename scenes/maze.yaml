map: { maze: { width: 35, height: 35, seed: 4, rooms: 5, roomSize: 5, open: { ".": 9, F: 1 } } }
tiles:
  "#": { wall: mossy, floor: grass }
  F: { sprite: { texture: flame, glow: true, height: 0.7 }, light: { color: "#ff8830", intensity: 2, radius: 4 } }
floor: cobbles
sky: night
ambient: "#6070b0"
background: "#141c3a"
fog: { start: 10, end: 34 }
camera: { width: 480, height: 270, fov: 90 }
shots: { start: {}, above: { player: { x: 29, y: 29, z: 5.5, angle: 126, pitch: -8 } } }
