<svg xmlns="http://www.w3.org/2000/svg" width="360" height="90">
  <rect width="360" height="90" fill="#fdf0b8"/>
  <text x="180" y="50" text-anchor="middle" font-family="serif" font-size="17">{{ words | e }}</text>
</svg>
