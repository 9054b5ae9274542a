/* Empty: clang includes a header of this name, which not every toolkit has. */
