// What the casters ask of the JavaScript that runs them.

/** Fills in the record of how a surface looks in this frame. */
export declare function describeSurface(material: usize, id: u32, storey: i32): void;

/** Throws, which ends the cast. */
export declare function runOutOfSpans(): void;

/** In degrees. */
export declare function atan2(y: f64, x: f64): f64;
