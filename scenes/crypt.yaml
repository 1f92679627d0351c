# A torch-lit crypt, made from built-in patterns alone. The flames flicker, and the doors open in the first 3 seconds.
map: |
  #############
  #####VWV#####
  ####33333####
  ####33533####
  ###%22222%###
  ###o11111v%##
  ##%=I===I=###
  ##[,,~.~..]##
  #uG.,~.~,.Du#
  ###=Iw=wI=%##
  #uG..~.~,.Du#
  ##[,,~.~..]##
  ##%=I===I=###
  ###oo,.,.v###
  ###%##A#%####
  #####%.%#####
  #############
textures:
  rock: { pattern: stone, colors: ["#82878e", "#45403f"] }
  moss: { pattern: mossy, colors: ["#82878e", "#45403f", "#55703f"] }
  slab: { pattern: flagstones, colors: ["#81817f", "#37322e"] }
  pale: { pattern: flagstones, seed: 4, colors: ["#a2a6ac", "#57504a"] }
  pillar: { pattern: column, colors: ["#7a8088"] }
  rose: { pattern: window, glow: true }
  fire:
    frames:
      - { pattern: blaze, seed: 1 }
      - { pattern: blaze, seed: 2 }
      - { pattern: blaze, seed: 3 }
      - { pattern: blaze, seed: 4 }
      - { pattern: blaze, seed: 5 }
    rate: 10
    glow: true
  pool:
    frames:
      - { pattern: water, seed: 1, colors: &green ["#0a4a4c", "#48d8b8"] }
      - { pattern: water, seed: 2, colors: *green }
      - { pattern: water, seed: 3, colors: *green }
    rate: 3
    glow: true
props:
  # It stands in a wall's cell, and reaches out of its east side.
  torch:
    sprite:
      - { texture: sconce, z: 0.65, height: 0.5, offset: [0.7, 0] }
      - { texture: halo, glow: 0.6, blend: add, z: 0.85, height: 1, offset: [0.7, 0] }
      - { texture: fire, z: 1.07, height: 0.5, offset: [0.7, 0] }
    light: { color: "#ff8c3c", intensity: 1.9, radius: 2.8, z: 1.25, offset: [0.9, 0], flicker: 0.25 }
  brazier:
    sprite:
      - { texture: brazier, height: 0.55 }
      - { texture: halo, glow: 0.6, blend: add, z: 0.1, height: 1.3 }
      - { texture: fire, z: 0.46, height: 0.75 }
    light: { color: "#ff8c3c", intensity: 1.7, radius: 3.4, z: 0.9, offset: [0, 0.3], flicker: 0.35 }
tiles:
  "#": { wall: rock }
  "%": { wall: moss }
  ",": { floor: { pattern: cobbles, colors: ["#7d7872", "#39452e"] } }
  "~": &channel
    wall: moss
    floor: pool
    reflect: 0.45
    height: -0.16
    light: { color: "#2fe0c0", intensity: 0.5, radius: 1.3, z: 0 }
  # Steps up to the tomb.
  "1": { wall: pale, height: 0.12 }
  "2": { wall: pale, height: 0.24 }
  "3": { wall: pale, height: 0.36 }
  "5": { wall: pale, height: 0.7 }
  # Ribs cross the ceiling, on columns.
  "=": { ceilingHeight: 2.5, lintel: rock }
  "w": { <<: *channel, ceilingHeight: 2.5, lintel: rock }
  "I": { ceilingHeight: 2.5, lintel: rock, sprite: { texture: pillar, height: 2.5, width: 0.55 } }
  # Stained windows, in niches.
  "W": &niche { wall: rock, height: 2, ambient: "#5054a8", panel: { texture: rose, along: x, offset: 0.9 } }
  "V": { <<: *niche, height: 1, ceilingHeight: 2, lintel: rock }
  # Ways out, and the cells behind them.
  "A": { ceilingHeight: 1, lintel: rock, panel: { texture: arch, offset: 0 } }
  "G": { ceilingHeight: 1, lintel: rock, panel: { texture: grate, offset: 0.9 } }
  "D":
    ceilingHeight: 1
    lintel: rock
    panel: { texture: gate, offset: 0.1, open: [{ time: 0, open: 0.3 }, { time: 3, open: 1 }] }
  "u": { sprite: { texture: urn, height: 0.5 }, light: { color: "#40d8c0", intensity: 2.4, radius: 1.7, z: 0.8 } }
  "v": { sprite: { texture: urn, height: 0.6 } }
  "o": { sprite: { texture: barrel, height: 0.5 } }
  "[": { wall: rock, thing: torch }
  "]": { wall: rock, thing: { prop: torch, angle: 180 } }
things:
  - { prop: brazier, x: 5.1, y: 5.3 }
  - { prop: brazier, x: 7.9, y: 5.3 }
sprites:
  - { texture: urn, x: 6.5, y: 3.5, height: 0.45 }
lights:
  - { x: 6.5, y: 9.4, z: 1.4, color: "#ffa860", intensity: 0.45, radius: 3.2 }
  - { x: 6.5, y: 2.6, z: 2.3, color: "#6a70ff", intensity: 1.3, radius: 3 }
floor: slab
ceiling: { pattern: bricks, colors: ["#77706c", "#3a3534"] }
wallHeight: 3
ambient: "#242a46"
sideShade: 1
occlusion: 0.6
fog: { color: "#090b18", start: 4, end: 24 }
player: { x: 6.5, y: 11.7, z: 0.75, angle: 90, pitch: 6 }
camera: { width: 480, height: 270, fov: 88, filter: smooth }
# gridcast animate: up the nave to the tomb, round to look back from under the vault, and down again.
path:
  smooth: true
  loop: true
  keys:
    - { time: 0 }
    - { time: 2.5, y: 8.4, z: 0.6, pitch: 9 }
    - { time: 5, x: 6.1, y: 5.6, z: 1.1, angle: 78, pitch: 12, fov: 76 }
    - { time: 7, x: 6.5, y: 3.9, z: 1.9, angle: -20, pitch: -6, fov: 88 }
    - { time: 9, x: 6.9, y: 4.4, z: 2.1, angle: -95, pitch: -16 }
    - { time: 12, x: 7.1, y: 8.5, z: 1.2, angle: -175, pitch: -8 }
    - { time: 14.5, x: 6.9, y: 11.6, z: 0.9, angle: 108, pitch: 2 }
    - { time: 16, x: 6.5, y: 11.7, z: 0.75, angle: 90, pitch: 6 }
shots:
  nave: {}
  aisle: { player: { x: 7.5, y: 10.7, z: 0.65, angle: 117 } }
  above: { player: { x: 5.9, y: 10.9, z: 2.2, angle: 68, pitch: -15 } }
