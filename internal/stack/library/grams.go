package library

// gramSet has a bit for each run of two or three letters, whatever the gaps. It rules most titles out in one step.
type gramSet [8]uint64

func (s *gramSet) add(words []byte) {
	var last uint32
	for _, letter := range words {
		if letter == ' ' {
			continue
		}
		if last = last<<8&0xFFFFFF | uint32(letter); last > 0xFF {
			s.set(last & 0xFFFF)
		}
		if last > 0xFFFF {
			s.set(last)
		}
	}
}

func (s *gramSet) set(gram uint32) {
	bit := gram * 0x9E3779B1 >> 23
	s[bit/64] |= 1 << (bit % 64)
}

func (s *gramSet) covers(other *gramSet) bool {
	for i, bits := range other {
		if bits&^s[i] != 0 {
			return false
		}
	}
	return true
}
