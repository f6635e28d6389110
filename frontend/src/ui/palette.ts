/** Mid tones, which read on both themes. They are for marks and charts, never for text. */
export const PALETTE = {
  violet: "#8b6cf0",
  blue: "#3b8bea",
  teal: "#17a394",
  orange: "#e07a2a",
  green: "#6aa52b",
  pink: "#e0589b",
  red: "#e25555",
  gold: "#c4961a",
  cyan: "#22a2c9",
  grey: "#858d9b",
};
