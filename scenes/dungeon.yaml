# A torchlit dungeon, made from built-in patterns alone.
map: |
  ####T#DT###
  ###%,,,,T##
  ###%,,,,%##
  ###%,,T####
  ####,,%####
  ####,,G####
  #BDT,,B%G##
  #...,,...%#
  T...,,....T
  #...,,....B
  %...,,....#
  #%G%TD#B#%#
tiles:
  "#": { wall: stone }
  "%": { wall: mossy }
  "B": { wall: banner }
  "D": { wall: door }
  "G": { wall: bars }
  "T": { wall: torch }
  ",": { floor: { pattern: cobbles, colors: ["#77716c", "#39402a"] } }
floor: flagstones
ceiling: { pattern: planks, colors: ["#4c3322", "#2a2626"] }
sideShade: 0.85
# Near-black fog stands in for the dark.
fog: { color: "#0b0914", start: 2, end: 11 }
player: { x: 3.3, y: 9.4, angle: 75.5 }
camera: { width: 640, height: 280, fov: 84 }
