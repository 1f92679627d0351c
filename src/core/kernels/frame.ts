// What stays the same while a frame is filled.

export let layer: i32 = 0;

export function setLayer(next: i32): void {
  layer = next;
}

export let strips: usize = 0;
export let rowsPerSlope: f64 = 0;
/** A double for each row. */
export let slopes: usize = 0;
export let inverseSlopes: usize = 0;
/** The same as floats, which are enough for light, fog and depth. */
export let roughSlopes: usize = 0;
export let roughInverseSlopes: usize = 0;

/** Each table holds every row's slope, and then every row's inverse. */
export function setFrame(
  workingRoom: usize,
  height: i32,
  focalLength: f64,
  doubles: usize,
  floats: usize,
): void {
  strips = workingRoom;
  rowsPerSlope = focalLength;
  slopes = doubles;
  inverseSlopes = doubles + height * 8;
  roughSlopes = floats;
  roughInverseSlopes = floats + height * 4;
}

export let fogColor: i32 = 0;
export let fogOffset: f64 = 0;
export let fogRate: f64 = 0;

/** Fog's weight, out of 256, is `offset + rate · distance`. A rate of 0 is no fog. */
export function setFog(color: i32, offset: f64, rate: f64): void {
  fogColor = color;
  fogOffset = offset;
  fogRate = rate;
}

export let isSmooth: bool = false;

export function setSmooth(next: bool): void {
  isSmooth = next;
}

export let isLitByTexel: bool = false;

/** Whether fine textures are lit a texel at a time, by the rule in docs/light.md. */
export function setLitByTexel(next: bool): void {
  isLitByTexel = next;
}
