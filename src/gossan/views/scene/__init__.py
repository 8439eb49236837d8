"""The 3D scene: what it holds, its page and its picture."""
