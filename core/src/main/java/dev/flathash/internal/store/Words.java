package dev.flathash.internal.store;

import java.util.Arrays;
import java.util.List;

/** A growing list of a command's words. Unlike a {@link List}, it is copied without a check of each item's type. */
public final class Words {

    private static final byte[][] NONE = {};

    private byte[][] items;
    private int size;

    public Words(int expected) {
        items = expected == 0 ? NONE : new byte[expected][];
    }

    public int size() {
        return size;
    }

    public void add(byte[] word) {
        reserve(1);
        items[size++] = word;
    }

    public void addAll(List<byte[]> words) {
        for (int i = 0; i < words.size(); i++) {
            add(words.get(i));
        }
    }

    void addAll(Words words) {
        reserve(words.size);
        words.copyTo(items, size);
        size += words.size;
    }

    void copyTo(byte[][] target, int at) {
        System.arraycopy(items, 0, target, at, size);
    }

    private void reserve(int more) {
        if (size + more > items.length) {
            items = Arrays.copyOf(items, 2 * size + more + 8);
        }
    }
}
