# A castle garden at sunset, made from built-in patterns alone.
map: |
  ~~~~MTM~~~~~~MTM
  ~~~~YTY~~~~~~YTY
  p---MYM=A=###MYM
  |,,c,,c..o#W#W##
  |,,,,,,...!11!##
  |,b,,b,......(a#
  |,...........(a#
  |b.u___u.b,c,(a#
  |,._www_.,,,,(a#
  |,._www_.b,,,(a#
  |b._www_.,,t,(a#
  |,.u___u.b,,,(a#
  |,,b...b,,,c,(a#
  |t,,...,,,ff,(a#
  |,,,...,,,,oo(a#
  |,,,...,,,,,,(a#
  p====###########
textures:
  sand: { pattern: stone, colors: &sand ["#a89480", "#62544a"] }
  slits: { pattern: bars, colors: *sand }
  archway: { pattern: arch, colors: &shaded ["#786a5e", "#443a34"] }
  parapet: { pattern: battlement, colors: *shaded }
  lawn: { pattern: grass, colors: ["#4f7040"], size: 1.5 }
  paving: { pattern: cobbles, colors: ["#968878", "#585440"] }
  oak: { pattern: tree, colors: ["#4f7238", "#4c382c"] }
  ripples:
    frames:
      - { pattern: water, seed: 1, colors: &evening ["#566aa4", "#ffc0a0"] }
      - { pattern: water, seed: 2, colors: *evening }
      - { pattern: water, seed: 3, colors: *evening }
    rate: 3
  fire:
    frames: [blaze, { pattern: blaze, seed: 1 }, { pattern: blaze, seed: 2 }, { pattern: blaze, seed: 3 }]
    rate: 10
    glow: true
props:
  brazier:
    sprite: [{ texture: brazier, height: 0.5 }, { texture: fire, z: 0.42, height: 0.65 }]
    light: { color: "#ff8c3c", intensity: 1.25, radius: 3.5, z: 0.8, flicker: 0.3 }
  planter:
    sprite:
      - { texture: { pattern: urn, colors: ["#7c4634", "#382c30"] }, height: 0.4, shadow: true }
      - { texture: bush, z: 0.36, height: 0.3, shadow: true }
tiles:
  "~": { floor: none, height: -8 } # the foot of the walls
  # Walls and towers.
  "#": { wall: sand }
  "p": { wall: sand, height: 0.6 }
  "T": { wall: sand, height: 4.6 }
  "Y": { wall: slits, floor: sand, height: 4.6 }
  "M": { wall: sand, height: 5 }
  "=": { wall: sand, height: 2, panel: { texture: parapet, along: x, offset: 1 } }
  "A": { wall: { pattern: banner, colors: *sand }, height: 2, panel: { texture: parapet, along: x, offset: 1 } }
  "-": { wall: sand, floor: lawn, height: 0, ceilingHeight: 1, panel: { texture: parapet, along: x, offset: 0 } }
  "|": { wall: sand, floor: lawn, height: 0, ceilingHeight: 1, panel: { texture: parapet, along: y, offset: 0 } }
  "1": { wall: sand, height: 0.12 }
  "!": { wall: sand, height: 0.12, thing: brazier }
  "W":
    wall: { pattern: door, colors: *sand }
    height: 1
    ceiling: sand
    ceilingHeight: 2
    panel: { texture: { pattern: window, glow: true }, along: x, offset: 0.95 }
  # A cloister, under two timbered storeys.
  "(": { ceiling: planks, ceilingHeight: 1, lintel: timber, panel: { texture: archway, along: y, offset: 0 } }
  "a": { ceiling: planks, ceilingHeight: 1, light: { color: "#ffa040", intensity: 0.9, radius: 2.2 } }
  # The garden.
  ",": { floor: lawn }
  "t": { floor: lawn, sprite: { texture: oak, height: 2.6, shadow: true } }
  "c": { floor: lawn, sprite: { texture: cypress, height: 2.8, shadow: true } }
  "b": { floor: lawn, sprite: { texture: bush, height: 0.5, shadow: true } }
  "f": { floor: lawn, ceilingHeight: 1, panel: { texture: fence, along: x } }
  "o": { sprite: { texture: barrel, height: 0.5, shadow: true } }
  "_": &rim { wall: sand, floor: { pattern: flagstones, colors: *sand }, height: 0.12 }
  "u": { <<: *rim, thing: planter }
  "w": { floor: ripples, height: 0.04, reflect: 0.65 }
sprites:
  - { texture: { pattern: tree, seed: 2, colors: ["#a8506c", "#4c382c"] }, x: 7.7, y: 4.8, height: 2.5, shadow: true }
sun: { angle: 138, elevation: 19, color: "#ffa458", intensity: 1.5, indoors: 0.7 }
floor: paving
wallHeight: 3
sky: dusk
ambient: "#847ca8"
sideShade: 1
occlusion: 0.6
background: "#5e4266"
fog: { start: 10, end: 60 }
player: { x: 5.8, y: 13.5, z: 1.25, angle: 92, pitch: 2 }
camera: { width: 480, height: 270, fov: 102, filter: smooth }
# gridcast animate: along the pool, and round to the cloister.
path:
  smooth: true
  loop: true
  keys:
    - { time: 0 }
    - { time: 2, x: 4.6, y: 12.4, angle: 66 }
    - { time: 4, x: 5.8, y: 13.5, angle: 92 }
shots:
  sunset: {}
  cloister: { player: { x: 3.4, y: 10.6, z: 1, angle: 36 }, camera: { fov: 84 } }
  above: { player: { x: -5, y: 14, z: 6, angle: 32, pitch: -14 }, camera: { fov: 76 } }
