// The reason why a demo cannot run in this browser. The message of this error is meant for the reader.
export class Unavailable extends Error {}
