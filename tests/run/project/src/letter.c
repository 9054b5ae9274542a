/* A letter is an int in C, and a char in C++. */
int size_of_a_letter(void)
{
    return sizeof(__typeof__('a'));
}
