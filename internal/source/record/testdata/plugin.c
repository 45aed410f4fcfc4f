static volatile int sink;

int plugin(int n) {
  for (int i = 0; i < n; i++)
    if (i % STRIDE) sink++;
  return sink;
}
