/**
 * The kinds of error, for programs to act on. A message's words may change from one release to the next.
 * A code keeps its name and its meaning, though new ones may be added.
 */
export type ErrorCode =
  | AnywhereCode
  | OptionCode
  | FileCode
  | SceneCode
  | CameraCode
  | ImageCode
  | ImportCode
  | PoseFileCode
  | OutputCode
  | CompareCode
  | SystemCode;

type AnywhereCode =
  | 'bad-value' // A key or an option has a value that it cannot take.
  | 'out-of-range' // A value is well formed, but lies outside the map, the frame, the path or the sequence.
  | 'over-limit' // The input is past one of the documented limits.
  | 'more-errors'; // It stands for further errors that are not listed.

type OptionCode =
  | 'unknown-command'
  | 'missing-argument' // A command lacks an argument, or a flag its value.
  | 'extra-argument'
  | 'unknown-option'
  | 'repeated-option' // It is given two different values.
  | 'missing-option'
  | 'needless-option' // It would have no effect here.
  | 'conflicting-options'
  | 'wrong-argument' // A function of the API was given the wrong kind of thing.
  | 'bad-bitmap'
  | 'needs-node'; // gridcast/core cannot do this, and gridcast can.

type FileCode =
  | 'file-not-found'
  | 'not-a-file'
  | 'not-a-folder'
  | 'no-permission'
  | 'bad-file-name'
  | 'empty-file'
  | 'not-utf8'
  | 'no-inputs' // A folder holds nothing to work on.
  | 'changed-during-run'
  | 'syntax-error' // In JSON, YAML, XML, CSV or a cub3D file.
  | 'yaml-trap' // It is valid YAML, but surely not what was meant.
  | 'duplicate-key';

type SceneCode =
  | 'not-a-scene'
  | 'unknown-key'
  | 'missing-key'
  | 'needless-key' // It would have no effect beside the other keys.
  | 'extends-loop'
  | 'empty-map'
  | 'ragged-map' // Its rows or columns do not line up.
  | 'unknown-symbol'
  | 'no-room' // A tile's heights contradict each other.
  | 'unknown-texture'
  | 'bad-texture'
  | 'texture-loop'
  | 'rect-outside-image'
  | 'unknown-prop'
  | 'unknown-sprite'
  | 'bad-sprite'
  | 'misplaced-sprite'
  | 'duplicate-name'
  | 'bad-order' // A time or a distance is not after the one before it.
  | 'too-few-layouts' // Its map does not vary enough to be split for training and testing.
  | 'no-door';

type CameraCode =
  | 'in-wall' // The camera or a light is inside a wall, the ground or a ceiling.
  | 'off-map'
  | 'unknown-shot'
  | 'no-path'
  | 'bad-path-key'
  | 'path-blocked'
  | 'no-route'
  | 'no-open-cell'
  | 'eyes-apart' // A wall or a panel lies between the two eyes of a stereo pair.
  | 'no-camera-matrix'; // Only the flat lens has one.

type ImageCode = 'not-an-image' | 'damaged-image' | 'unsupported-image' | 'animated-image' | 'damaged-array';

type ImportCode =
  | 'bad-level' // The file is not as its editor writes it.
  | 'unsupported-level' // It uses something that gridcast cannot draw.
  | 'ambiguous-level'
  | 'unknown-level'
  | 'unknown-layer'
  | 'unknown-tile'
  | 'doubtful-grid' // It may not be a level at all.
  | 'doubtful-layer'
  | 'no-map'
  | 'no-walls'
  | 'no-start'
  | 'two-players';

type PoseFileCode = 'bad-pose' | 'bad-transforms' | 'no-header' | 'ambiguous-column' | 'ambiguous-number';

type OutputCode =
  | 'wrong-extension'
  | 'bad-pattern' // It cannot number the files, or numbers a single one.
  | 'many-images-one-file'
  | 'no-frames'
  | 'stdout-in-use'
  | 'stdout-is-terminal'
  | 'file-exists'
  | 'output-clash' // Two outputs need the same name.
  | 'replaces-input'
  | 'replaces-golden'
  | 'replaces-frame'
  | 'replaces-foreign-file'
  | 'mixed-dataset' // The folder would hold files from two scenes or two sets of settings.
  | 'leftover-frames'
  | 'old-episodes' // The set is from 0.2.0, and cannot be continued.
  | 'depth-overflow';

type CompareCode =
  | 'size-mismatch'
  | 'nothing-to-compare'
  | 'output-among-inputs'
  | 'no-golden'
  | 'orphan-golden'
  | 'incomplete-level' // A part of it is left out, so a golden would miss changes to that part.
  | 'golden-name-clash'
  | 'foreign-file' // It is among the goldens, and nothing shows that gridcast wrote it.
  | 'link-leads-out';

type SystemCode =
  | 'disk-full'
  | 'broken-pipe'
  | 'out-of-memory'
  | 'system-failure'
  | 'worker-died'
  | 'no-ffmpeg'
  | 'no-encoder'
  | 'ffmpeg-failed'
  | 'cannot-listen'
  | 'bad-viewer-key'
  | 'internal-error'; // A bug in gridcast.
